// How the page-side code turns an action down.

/** Something that the model should be told, as opposed to a fault of ours. */
export class Refusal extends Error {
  /**
   * @param {string} cause One of the causes in errors.go.
   * @param {string} message
   * @param {Element} [cover] What is in the way.
   */
  constructor(cause, message, cover) {
    super(message);
    this.kind = cause;
    this.cover = cover;
    this.advice = '';
  }

  /** @param {string} advice What a model should do next. People are not told it. */
  advise(advice) {
    this.advice = advice;
    return this;
  }
}
