// Streamlit calls this for each component. The modules that it loads are shared by all of them.
export default function (component) {
  const widgets = import(new URL(`${component.data.root}/static/widgets.js`, location.href));
  widgets.then((module) => module.update(component));
  return () => widgets.then((module) => module.remove(component.parentElement));
}
