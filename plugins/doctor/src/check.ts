import type { PluginContext } from 'praisonai-browser/plugin';

export type DoctorCheck = Awaited<ReturnType<PluginContext['doctorChecks']>>[number];
