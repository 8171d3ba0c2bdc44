// Unpacks plotly.js once per page. Every canvas waits on the same promise.
export default {
  async initialize({ model }) {
    const shared = (globalThis.vibkitPlotly ??= Promise.withResolvers());
    if (shared.loading) return;
    shared.loading = true;
    const packed = new Blob([model.get("compressed")]).stream();
    const source = packed.pipeThrough(new DecompressionStream("gzip"));
    const headers = { "Content-Type": "text/javascript" };
    const url = URL.createObjectURL(await new Response(source, { headers }).blob());
    import(url).then(() => shared.resolve(globalThis.Plotly), shared.reject);
  },
};
