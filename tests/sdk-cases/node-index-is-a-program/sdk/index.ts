import { run } from "./lib";

const hooks = { onOpened: () => console.log("opened") };
run(hooks);
