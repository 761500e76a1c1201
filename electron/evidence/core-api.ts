import { createConfiguration } from '@kubernetes/client-node/dist/gen/configuration.js';
import { ResponseContext, SelfDecodingBody, wrapHttpLibrary } from '@kubernetes/client-node/dist/gen/http/http.js';
import { ServerConfiguration } from '@kubernetes/client-node/dist/gen/servers.js';
import { ObjectCoreV1Api as CoreV1Api } from '@kubernetes/client-node/dist/gen/types/ObjectParamAPI.js';
import type { ApiClient } from '../kube/api/api-client.ts';
import { parseJson } from '../kube/api/response.ts';
import { LIMITS } from '../kube/transport/limits.ts';

/** client-node's generated client for one-off reads, over Masthead's own connection, credentials and limits. */
export function coreApi(client: ApiClient, signal: AbortSignal): CoreV1Api {
  const httpApi = wrapHttpLibrary({
    async send(request) {
      const { pathname, search } = new URL(request.getUrl());
      const { status, headers, body } = await client.get(pathname + search, { signal, mostBytes: LIMITS.pageBytes });
      // The generated client's own error would quote the body.
      parseJson(body);
      const type = { 'content-type': headers['content-type'] ?? 'application/json' };
      return new ResponseContext(status, type, new SelfDecodingBody(Promise.resolve(body)));
    },
  });
  // Only the path is taken from the URLs that it builds.
  return new CoreV1Api(createConfiguration({ httpApi, baseServer: new ServerConfiguration('http://localhost', {}) }));
}
