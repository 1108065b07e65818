// Zod is nearly a hundred modules, a third of all that a first command loads. The build folds them into this one.
export { z } from 'zod';
