export function receive(kind: string, socket: Socket) {
  switch (kind) {
    case "opened":
      return socket.opened();
    case "closed":
      return socket.closed();
  }
}
