// Changes to how the rule is learnt. They wait for the labels before them, and for each other.

import { call, Turns } from "./api.js";
import { complain } from "./dom.js";
import { saved } from "./steps.js";
import { announce } from "./store.js";

export const settings = new Turns();

/**
 * Makes one, or throws why not.
 * @param {string} route
 * @param {unknown} body
 */
export async function set(route, body) {
  const made = settings.take(() => saved().then(() => call("PUT", route, body)));
  announce();
  await made.finally(announce);
}

/**
 * The same, but it tells of a failure, and says whether it worked.
 * @param {Parameters<typeof set>} change
 */
export const change = (...change) =>
  set(...change).then(
    () => true,
    (error) => Boolean(complain(error)),
  );
