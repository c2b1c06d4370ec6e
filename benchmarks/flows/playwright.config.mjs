export default {
  workers: 1,
  reporter: 'line',
  use: { viewport: { width: 1280, height: 800 }, launchOptions: { executablePath: process.env.WEBAGENT_CHROME } },
};
