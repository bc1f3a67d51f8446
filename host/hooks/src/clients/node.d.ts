// The little of Node's API that the plugin uses. Its own declarations would also give Node's globals to the page's code.
declare module "node:process" {
  const process: { argv: string[]; env: Record<string, string | undefined> };
  export default process;
}

declare module "node:child_process" {
  interface Output {
    setEncoding(encoding: "utf8"): Output;
    on(event: "data", listener: (chunk: string) => void): void;
  }
  interface Child {
    stdin: { end(text: string): void; on(event: "error", listener: () => void): void };
    stdout: Output;
    on(event: "error" | "close", listener: (code: number | null) => void): void;
    kill(): void;
  }
  export function spawn(program: string, args: string[], options: { stdio: ("pipe" | "ignore")[] }): Child;
}
