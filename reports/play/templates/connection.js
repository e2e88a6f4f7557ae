// The page's requests. One that finds the server gone waits for it, and is then carried out.

const RETRY_AFTER = 1000; // milliseconds

const dataOf = (page) => JSON.parse(page.querySelector("script[type='application/json']").textContent);

function connection(key, layout, onSilence) {
  // A restarted command has a new key, and counts its versions anew. Both come with the page.
  async function rejoin(state) {
    const fresh = dataOf(new DOMParser().parseFromString(await (await fetch("/")).text(), "text/html"));
    const isSameGame = !differs([fresh.layout, fresh.state.recording], [layout, state.recording]);
    [key, state.version] = [fresh.key, fresh.state.version];
    return isSameGame;
  }

  const post = (order, body) => fetch(`/${order}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-Pomsim-Key": key },
    body: JSON.stringify(body),
  });

  // How far the request that is under way has come. The order "cancel" also stops it.
  const progress = (order) => post(order, {}).then((response) => response.json()).catch(() => ({}));

  async function askOnce(order, state, details) {
    const response = await post(order, { version: state.version, ...details });
    if (response.status !== 403) return { isDone: response.ok, ...(await response.json().catch(() => ({ error: "That failed. The terminal says why." }))) };
    const refusedKey = key;
    if ((await rejoin(state)) && key !== refusedKey) return askOnce(order, state, details);
    location.reload();
    return {};
  }

  async function ask(...request) {
    try {
      return await askOnce(...request);
    } catch {
      onSilence();
      await new Promise((resolve) => setTimeout(resolve, RETRY_AFTER));
      return ask(...request);
    }
  }

  return { ask, progress };
}
