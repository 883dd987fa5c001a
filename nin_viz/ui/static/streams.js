// One socket a stream. Each has one request in flight, or two on a slow link, and the newest scene wins.

import { unpack } from "./pictures.js";
import { askForRun, store } from "./store.js";

const STALE_AFTER_MS = 500;
const RETRY_MS = 700;
const LOST_AFTER_MS = 20_000;
const SLOW_LINK_MS = 35;
export const narrow = matchMedia("(max-width: 760px)");

export class Stream {
  widgets = new Set();
  #pictures = new Map();
  #socket = null;
  #token = null;
  #inFlight = []; // the oldest first
  #quickestMs = null; // of this socket's round trips: about the link's own delay
  #receiving = Promise.resolve();
  #lostTimer = null;
  #shown = null;
  #staleTimer = null;

  // Brings the widgets up to date with the store. Cheap when nothing has changed.
  sync() {
    if (!store.scene || !this.widgets.size) return;
    if (this.#token !== store.token) this.#connect();
    const widgets = [...this.widgets];
    const request = JSON.stringify({
      // A readout with nothing under the pointer need not follow a drag.
      scene: (widgets.every((widget) => widget.isIdle) && store.held) || store.scene,
      held: store.held,
      narrow: narrow.matches,
      views: widgets.map((widget) => widget.request()),
    });
    const current = !this.#inFlight.length && request === this.#shown;
    widgets.forEach((widget) => widget.setBusy(!current));
    if (current) return this.#setStale(false);
    this.#staleTimer ??= setTimeout(() => this.#setStale(true), STALE_AFTER_MS);
    if (this.#socket.readyState !== WebSocket.OPEN || !this.#hasRoomFor(request)) return;
    this.#inFlight.push({ request, widgets, sentAt: performance.now() });
    this.#socket.send(request);
    // A link can die without closing.
    this.#lostTimer ??= setTimeout(() => this.#reconnect(), LOST_AFTER_MS);
  }

  #hasRoomFor(request) {
    const [first, second] = this.#inFlight;
    if (!first) return true;
    if (second || first.request === request || !(this.#quickestMs > SLOW_LINK_MS)) return false;
    return performance.now() - first.sentAt > this.#quickestMs / 2;
  }

  add(widget) {
    this.widgets.add(widget);
    this.#shown = null;
    for (const each of this.#inFlight) each.request = null;
  }

  #connect() {
    const address = new URL("../socket", import.meta.url).href.replace(/^http/, "ws");
    this.#socket?.close();
    const socket = new WebSocket(address, store.token);
    this.#socket = socket;
    this.#token = store.token;
    this.#inFlight = [];
    this.#shown = this.#quickestMs = null;
    this.#stopWaiting();
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.sync();
    // In order, since a frame refers to the pictures of the one before.
    socket.onmessage = ({ data }) => {
      this.#receiving = this.#receiving.then(() => this.#receive(socket, data)).catch(reportError);
    };
    socket.onclose = () => setTimeout(() => this.#socket === socket && this.#reconnect(), RETRY_MS);
  }

  #reconnect() {
    this.#token = null;
    askForRun();
    this.sync();
  }

  #stopWaiting() {
    clearTimeout(this.#lostTimer);
    this.#lostTimer = null;
  }

  async #receive(socket, data) {
    const refused = typeof data === "string";
    const frame = refused ? null : await unpack(data, this.#pictures);
    if (socket !== this.#socket) return;
    const { request, widgets, sentAt } = this.#inFlight.shift();
    this.#quickestMs = Math.min(this.#quickestMs ?? Infinity, performance.now() - sentAt);
    this.#stopWaiting();
    if (this.#inFlight.length) this.#lostTimer = setTimeout(() => this.#reconnect(), LOST_AFTER_MS);
    this.#shown = request;
    this.#setStale(false);
    // Asking first lets the server work on the next frame while this one is drawn.
    this.sync();
    if (refused) return widgets.forEach((widget) => widget.fail(JSON.parse(data).error));
    this.#pictures = frame.pictures;
    widgets.forEach((widget, index) => widget.show(frame.views[index], frame.pictures));
  }

  #setStale(stale) {
    clearTimeout(this.#staleTimer);
    this.#staleTimer = null;
    this.widgets.forEach((widget) => widget.element.classList.toggle("stale", stale));
  }
}
