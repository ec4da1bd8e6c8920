/** A function's result, computed on the first call and kept. What the function held is then let go. */
export function once<Result>(compute: () => Result): () => Result {
  let pending: (() => Result) | undefined = compute;
  let result: Result;
  return () => {
    if (pending) result = pending();
    pending = undefined;
    return result;
  };
}
