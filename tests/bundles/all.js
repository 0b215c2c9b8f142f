// ./dev test --bundles [windows|linux|project]...
const chosen = process.argv.slice(2);
for (const name of chosen.length ? chosen : ["windows", "linux", "project"]) {
  await import(`./${name}.js`);
}
