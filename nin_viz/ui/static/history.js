// Streamlit adds a history entry for each change of the query, so Back could never leave a page.

const push = history.pushState.bind(history);

history.pushState = (state, title, address) => {
  const samePage = new URL(address ?? "", location.href).pathname === location.pathname;
  (samePage ? history.replaceState.bind(history) : push)(state, title, address);
};
