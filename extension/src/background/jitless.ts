import { z } from 'zod';

// An extension may not compile code, and Chrome lists even zod's test for that among its errors.
z.config({ jitless: true });
