// Node-RED's settings for a test: it listens on this machine only, and calls no other.
module.exports = {
  uiHost: '127.0.0.1',
  uiPort: process.env.PORT,
  flowFile: 'flows.json',
  credentialSecret: false,
  telemetry: { enabled: false, updateNotification: false },
  externalModules: { palette: { allowInstall: false }, modules: { allowInstall: false } },
  // No task needs the nodes that run commands, touch files or open connections.
  nodesExcludes: [
    '90-exec.js',
    '10-file.js',
    '23-watch.js',
    '21-httprequest.js',
    '10-mqtt.js',
    '22-websocket.js',
    '31-tcpin.js',
    '32-udp.js',
  ],
  editorTheme: {
    tours: false,
    palette: { catalogues: [] },
  },
};
