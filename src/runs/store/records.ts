import { join } from 'node:path';
import { type Artifacts, FINAL_STATUSES, type RunUsage, type Step } from '../../agent/loop/events.js';
import type { SiteRecord } from '../../guard/readings.js';
import type { Effects } from '../../page/results.js';
import type { Owner } from '../../system/owner.js';

export const SESSION_STATUSES = ['running', ...FINAL_STATUSES] as const;

/** The settings that a run which continues this one takes over. Paths are absolute. */
export interface StoredJob {
  /** The session that this one continued. */
  continues?: string;
  schema?: object;
  output?: string;
  instructions?: string;
  allowedDomains?: string[];
  sites?: string[];
  secretSites?: string[];
}

/** Rows as they are in the file. Times are Unix seconds. Rows by the Python tool have other fields in their JSON. */
export interface StoredSession {
  session_id: string;
  goal: string;
  status: string;
  current_url: string | null;
  started_at: number;
  ended_at: number | null;
  error: string | null;
  metadata: {
    model?: string;
    answer?: string;
    data?: object;
    job?: StoredJob;
    /** For a run that continues this one. Absent if it was killed. */
    sites?: SiteRecord;
    usage?: RunUsage;
    artifacts?: Artifacts;
    /** The process that runs it. */
    owner?: Owner;
  };
  engine: string | null;
  total_retries: number;
}

export interface StoredStep {
  id: number;
  session_id: string;
  step_number: number;
  observation: { url?: string };
  action: { action?: string; name?: string; subject?: string };
  thought: string | null;
  action_result: Partial<Pick<Step, 'description' | 'source' | 'message' | 'durationMs'>> & {
    success?: boolean;
    error?: string;
    code?: string;
    effects?: Omit<Effects, 'page'>;
  };
  success: boolean;
  retry_count: number;
  screenshot_path: string | null;
  timestamp: number | null;
}

export function databasePath(home: string): string {
  return join(home, 'browser_sessions.db');
}
