// Names each test that failed once and is tried again, so that an unsteady one does not go unnoticed.
export const mochaHooks = {
  beforeEach() {
    if (this.currentTest.currentRetry() > 0) console.warn(`Second try: ${this.currentTest.fullTitle()}`);
  },
};
