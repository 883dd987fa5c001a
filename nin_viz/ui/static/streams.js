// One socket a stream. Each has one request in flight, and the newest scene wins.

import { unpack } from "./pictures.js";
import { askForRun, store } from "./store.js";

const STALE_AFTER_MS = 500;
const RETRY_MS = 700;
export const narrow = matchMedia("(max-width: 760px)");

export class Stream {
  widgets = new Set();
  #pictures = new Map();
  #socket = null;
  #token = null;
  #inFlight = null;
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
    const current = !this.#inFlight && request === this.#shown;
    widgets.forEach((widget) => widget.setBusy(!current));
    if (current) return this.#setStale(false);
    this.#staleTimer ??= setTimeout(() => this.#setStale(true), STALE_AFTER_MS);
    if (this.#inFlight || this.#socket.readyState !== WebSocket.OPEN) return;
    this.#inFlight = { request, widgets };
    this.#socket.send(request);
  }

  add(widget) {
    this.widgets.add(widget);
    this.#shown = null;
    if (this.#inFlight) this.#inFlight.request = null;
  }

  #connect() {
    const address = new URL("../socket", import.meta.url).href.replace(/^http/, "ws");
    this.#socket?.close();
    const socket = new WebSocket(address, store.token);
    this.#socket = socket;
    this.#token = store.token;
    this.#inFlight = this.#shown = null;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.sync();
    socket.onmessage = ({ data }) => this.#receive(socket, data);
    socket.onclose = () =>
      setTimeout(() => {
        if (this.#socket !== socket) return;
        this.#token = null;
        askForRun();
        this.sync();
      }, RETRY_MS);
  }

  async #receive(socket, data) {
    const refused = typeof data === "string";
    const frame = refused ? null : await unpack(data, this.#pictures);
    if (socket !== this.#socket) return;
    const { request, widgets } = this.#inFlight;
    this.#inFlight = null;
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
