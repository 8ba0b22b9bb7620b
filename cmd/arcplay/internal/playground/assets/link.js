// A link holds a program and a step in its fragment, which never reaches a server:
//
//	#example=retain-cycle&step=12    a program of the gallery
//	#code=…&view=layout              any other, deflated and in base64url

const gallery = data.gallery ?? [];
const clean = source => source.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");

async function pack(source) {
  const packed = await new Response(new Blob([source]).stream().pipeThrough(new CompressionStream("deflate-raw"))).arrayBuffer();
  return btoa(Array.from(new Uint8Array(packed), byte => String.fromCharCode(byte)).join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

async function unpack(code) {
  const packed = Uint8Array.from(atob(code.replaceAll("-", "+").replaceAll("_", "/")), c => c.charCodeAt(0));
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, out) {
      if ((size += chunk.length) > data.maxSource) throw new RangeError("too large");
      out.enqueue(chunk);
    },
  });
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate-raw")).pipeThrough(limit)).text();
}

// programPart returns the part of a link that names a program.
async function programPart(source) {
  if (data.saved) return "";
  const example = gallery.find(example => example.source === source);
  return example ? "example=" + encodeURIComponent(example.name) : "code=" + await pack(source);
}

// readLink returns what a fragment asks for, and a complaint if it cannot have it.
async function readLink(fragment) {
  const given = new URLSearchParams(fragment.replace(/^#/, ""));
  const link = {
    source: clean((data.program ?? gallery[0]).source),
    view: given.get("view") === "layout" ? "layout" : "run",
    step: given.get("step") === "end" ? Infinity : Math.max(parseInt(given.get("step")) || 1, 1) - 1,
  };
  if (data.saved) return link;
  if (given.has("code")) {
    const damaged = { ...link, source: "", complaint: `This link is cut short or damaged, or its program is over ${data.maxSource / 1024} KiB.` };
    return unpack(given.get("code")).then(source => ({ ...link, source: clean(source) }), () => damaged);
  }
  if (!given.has("example")) return link;
  const example = gallery.find(example => example.name === given.get("example"));
  return example ? { ...link, source: example.source } : { ...link, source: "", complaint: `The gallery has no example called “${given.get("example")}”.` };
}
