// Served after MiniWoB++'s core.js. It starts one seeded episode with no timer and no score panel, and tells the server of it.
(() => {
  /** @type {any} The globals of core.js and of the task. */
  const page = window;
  const { core } = page;

  /**
   * Synchronous, so the server knows by the time the action that ended the episode has.
   * @param {object} news
   */
  const tell = news => {
    const request = new XMLHttpRequest();
    request.open('POST', '/episode', false);
    request.send(JSON.stringify(news));
  };

  const { startEpisode, endEpisode } = core;
  core.countdownTimer = () => {};
  core.canvasDrawClick = () => {};
  core.endEpisode = (/** @type {unknown[]} */ ...outcome) => {
    endEpisode(...outcome);
    if (page.WOB_DONE_GLOBAL) tell({ done: true, reward: page.WOB_RAW_REWARD_GLOBAL });
  };
  core.startEpisode = () => {};

  // This runs before the task's own onload, which may set the time limit.
  addEventListener('load', () => setTimeout(() => {
    startEpisode();
    for (const id of ['reward-display', 'click-canvas']) document.getElementById(id)?.style.setProperty('display', 'none');
    core.EPISODE_MAX_TIME = 2 ** 31 - 1;
    // With one seed for all, every task would draw the same words and the same place for its answer.
    page.Math.seedrandom(`${page.WOB_SEED}:${location.pathname}`);
    core.startEpisodeReal();
    const asked = core.getUtterance();
    tell({ task: asked.utterance ?? asked });
  }));
})();
