// Calls to the server.

/** The server will not do it, so asking again is of no use. */
export class Refusal extends Error {}

/**
 * The answer to a request; a failure throws its message.
 * @param {string} method
 * @param {string} route
 * @param {unknown} [body] A file, or what goes as JSON.
 * @param {AbortSignal} [signal]
 */
export async function request(method, route, body, signal) {
  const json = () => ({ headers: { "content-type": "application/json" }, body: JSON.stringify(body) });
  const content = body === undefined || body instanceof Blob ? { body } : json();
  const response = await fetch(`api/${route}`, { method, signal, ...content }).catch((cause) => {
    throw new Error("The server does not answer. Is ostend serve still running?", { cause });
  });
  if (!response.ok) throw new (response.status < 500 ? Refusal : Error)((await response.json()).error);
  return response;
}

/**
 * @template T
 * @param {Parameters<typeof request>} call
 * @returns {Promise<T>}
 */
export const call = async (...call) => (await request(...call)).json();

/** Runs jobs one after another, in the order in which they were asked for. */
export class Turns {
  /** How many have not ended. */
  waiting = 0;
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();

  /**
   * @template T
   * @param {() => Promise<T>} job
   */
  take(job) {
    this.waiting += 1;
    const result = this.#last.then(job).finally(() => {
      this.waiting -= 1;
    });
    this.#last = result.catch(() => {});
    return result;
  }
}
