import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** Serves JSON on the loopback interface. `answer` gives a status and a body. */
export async function serve(answer) {
  const server = createServer(async (request, response) => {
    const [status, body] = answer(request.method, request.url, JSON.parse((await text(request)) || "{}"));
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { port: server.address().port, close };
}
