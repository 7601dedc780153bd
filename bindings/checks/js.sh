debian "${CHROMIUM:-/usr/bin/chromium}" chromium
install js package loose
echo '{"type": "module"}' >package.json
npm install --silent --no-audit --no-fund ./package/parlour-*.tgz playwright-core@1.66.1 vite@8.3.4 vite7@npm:vite@7 webpack@5
cp -r "$here/js/sample.js" "$here"/js/tests/* package/tavern.html .
cp "$here/../docs/bindings/javascript.md" guide.md
tested node test.js
node bundlers.js "$hash" >&2
node sample.js >story
timed=(node --input-type=module -e 'import { World } from "parlour"; const times = [];
  (await World.load("village")).advance(1000);
  for (const method of ["step", "tick"]) {
    const world = await World.load("village"), start = performance.now();
    for (let step = 0; step < 1000; step++) world[method]();
    times.push(performance.now() - start);
  }
  console.log(times.join(" "))')
