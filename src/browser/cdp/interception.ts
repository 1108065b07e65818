// The one user of the protocol's Fetch domain: it applies a tab's request rules to one session.
import type { Protocol } from 'devtools-protocol';
import { BrowserError, messageOf } from '../../errors.js';
import { parseDomainPattern } from '../../page/domains.js';
import type { PageEvent } from '../../page/driver.js';
import type { RequestRules } from '../../page/request-rules.js';
import { socketGuard } from '../../page/socket-guard.js';
import type { Documents } from './documents.js';
import type { Session } from './session.js';

/** Chrome asks again for as long as a login is refused, so each request gets it once. */
function answerLogins(session: Session, rules: RequestRules): void {
  const answered = new Set<string>();
  session.on('Fetch.authRequired', ({ requestId, authChallenge: { source, origin } }) => {
    const asker = source === 'Proxy' ? 'proxy' : origin;
    const [login] = rules.all.flatMap((rule) => rule.logIn?.(asker) ?? []);
    const response = !login ? 'Default' : answered.has(asker + requestId) ? 'CancelAuth' : 'ProvideCredentials';
    if (login) answered.add(asker + requestId);
    const authChallengeResponse = { response, ...(response === 'ProvideCredentials' && login) } as const;
    session.notify('Fetch.continueWithAuth', { requestId, authChallengeResponse });
  });
}

/** Interception does not see WebSockets, and `socketGuard` cannot be lifted. So those to other hosts are taken offline. */
async function limitSockets(session: Session, domains: string[] | undefined): Promise<void> {
  const condition = (address: string, offline: boolean): Protocol.Network.NetworkConditions[] =>
    ['ws', 'wss'].map((scheme) => ({
      urlPattern: `${scheme}://${address}/*`,
      offline,
      latency: 0,
      downloadThroughput: -1,
      uploadThroughput: -1,
    }));
  const allowed = (domains ?? [])
    .flatMap((domain) => parseDomainPattern(domain) ?? [])
    .flatMap(({ host, subdomains, port = '*' }) =>
      [host, ...(subdomains ? [`*.${host}`] : [])].flatMap((each) =>
        condition(`${each.replaceAll(':', '\\:')}:${port}`, false),
      ),
    );
  const matchedNetworkConditions = domains ? [...allowed, ...condition('*:*', true)] : [];
  await session.send('Network.emulateNetworkConditionsByRule', { matchedNetworkConditions }).catch((error) => {
    if (!/wasn't found|Invalid parameters/.test(messageOf(error))) throw error;
    throw new BrowserError('UNSUPPORTED', "This Chrome cannot block an open tab's WebSockets. Update it, or use run.");
  });
}

/** Its commands go out at once, so that they come before a waiting target runs on. */
export function intercept(
  session: Session,
  rules: RequestRules,
  emit?: (event: PageEvent) => void,
  documents?: Documents,
): Promise<unknown> {
  session.on('Fetch.requestPaused', (paused) => {
    if (paused.responseStatusCode !== undefined || paused.responseErrorReason) {
      void documents?.inspect(session, paused);
      return;
    }
    const { requestId, request } = paused;
    const { url, headers: own } = request;
    const { block, respond, headers: added = {} } = rules.decide(url);
    if (block) {
      emit?.({ type: 'blocked', url });
      session.notify('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' });
    } else if (respond) {
      const { status: responseCode, contentType: value, base64: body } = respond;
      const responseHeaders = [{ name: 'content-type', value }];
      session.notify('Fetch.fulfillRequest', { requestId, responseCode, responseHeaders, body });
    } else {
      const kept = Object.entries(own).filter(([name]) => !Object.hasOwn(added, name.toLowerCase()));
      const headers = [...kept, ...Object.entries(added)].map(([name, value]) => ({ name, value }));
      session.notify('Fetch.continueRequest', { requestId, ...(Object.keys(added).length > 0 && { headers }) });
    }
  });
  answerLogins(session, rules);
  session.on('Security.certificateError', ({ eventId, requestURL, errorType }) => {
    const isTrusted = rules.all.some(({ trustedHost }) => trustedHost && trustedHost === URL.parse(requestURL)?.host);
    if (!isTrusted) emit?.({ type: 'blocked', url: requestURL, certificateFault: errorType });
    session.notify('Security.handleCertificateError', { eventId, action: isTrusted ? 'continue' : 'cancel' });
  });
  let judgesCertificates = false;
  let socketLimit: string[] | undefined;
  const apply = (): Promise<unknown> => {
    const earlierLimit = socketLimit;
    socketLimit = rules.limits.at(-1);
    const patterns: Protocol.Fetch.RequestPattern[] = rules.all.flatMap(({ pattern }) =>
      pattern ? { urlPattern: pattern } : [],
    );
    if (documents) patterns.push({ resourceType: 'Document', requestStage: 'Response' });
    const handleAuthRequests = rules.all.some(({ logIn }) => logIn);
    const startsJudging = !judgesCertificates && rules.all.some(({ trustedHost }) => trustedHost);
    judgesCertificates ||= startsJudging;
    return Promise.all([
      // The command that replaces this deprecated one accepts every site's certificate.
      startsJudging && session.send('Security.enable'),
      startsJudging && session.send('Security.setOverrideCertificateErrors', { override: true }),
      patterns.length > 0
        ? session.send('Fetch.enable', { patterns, handleAuthRequests })
        : session.send('Fetch.disable'),
      socketLimit !== earlierLimit && limitSockets(session, socketLimit),
      // What a service worker fetches for the page is not intercepted.
      session.send('Network.setBypassServiceWorker', { bypass: rules.all.some(({ decide }) => decide) }),
    ]);
  };
  rules.appliers.add(apply);
  session.onEnd = (): boolean => rules.appliers.delete(apply);
  const source = rules.allowedDomains && socketGuard(rules.allowedDomains);
  return Promise.all([
    (rules.all.length > 0 || documents) && apply(),
    source && session.send('Page.addScriptToEvaluateOnNewDocument', { source, runImmediately: true }),
  ]);
}

/** A worker's requests pass through its page's interception. It stays attached, so that its own workers wait too. */
export function fenceWorker(worker: Session, patterns: string[]): void {
  const children = new Map<string, Session>();
  worker.on('Target.attachedToTarget', ({ sessionId }) => {
    const child = worker.child(sessionId);
    children.set(sessionId, child);
    fenceWorker(child, patterns);
  });
  worker.on('Target.detachedFromTarget', ({ sessionId }) => {
    children.get(sessionId)?.end(new Error('The worker has ended.'));
    children.delete(sessionId);
  });
  worker.notify('Runtime.evaluate', { expression: socketGuard(patterns) });
  worker.notify('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true, flatten: true });
  worker.notify('Runtime.runIfWaitingForDebugger');
}
