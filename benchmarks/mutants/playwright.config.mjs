export default {
  workers: 2,
  fullyParallel: true,
  timeout: 120000,
  testMatch: 'mutants.spec.mjs',
  reporter: 'json',
  use: { viewport: { width: 1280, height: 800 }, actionTimeout: 5000, launchOptions: { executablePath: process.env.WEBAGENT_CHROME } },
};
