// The one place that talks to the server.

import { ApiError, dataOf } from "./errors.js";
import { token } from "./token.js";

export function post(request, { repository, signal, headers, secret = token() } = {}) {
  return fetch(repository ? `graphql?${new URLSearchParams({ repository })}` : "graphql", {
    method: "POST",
    headers: {
      "Content-Type": "application/json",
      ...(secret && { Authorization: `Bearer ${secret}` }),
      ...headers,
    },
    body: JSON.stringify(request),
    signal,
  });
}

/** The data of a query or a mutation. */
export async function ask(query, variables = {}, options = {}) {
  let response, body;
  try {
    response = await post({ query, variables, operationName: options.operationName }, options);
    body = await response.json();
  } catch {
    options.signal?.throwIfAborted();
    const cause = response ? `answered with status ${response.status}` : "cannot be reached";
    throw new ApiError(`The server ${cause}.`, { code: "UNREACHABLE" });
  }
  return dataOf(body);
}
