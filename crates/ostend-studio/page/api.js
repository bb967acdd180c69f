// Calls to the server.

/**
 * The answer to a request; a refusal throws its message.
 * @param {string} method
 * @param {string} route
 * @param {unknown} [body]
 * @param {AbortSignal} [signal]
 */
export async function request(method, route, body, signal) {
  const json =
    body === undefined ? {} : { headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${route}`, { method, signal, ...json }).catch((cause) => {
    throw new Error("The server does not answer. Is ostend serve still running?", { cause });
  });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

/**
 * @template T
 * @param {Parameters<typeof request>} call
 * @returns {Promise<T>}
 */
export const call = async (...call) => (await request(...call)).json();
