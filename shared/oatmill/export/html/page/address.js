// The address: `#upload=<key>` or `#file=<id>` for a document, and `&at=<id>` for a place in it.

function readAddress() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

function hrefOf(address) {
  const given = Object.entries(address).filter(([, value]) => value);
  return `#${String(new URLSearchParams(given)).replaceAll("%2F", "/")}`;
}

function isAt(address) {
  const { upload, file } = readAddress();
  return upload ? upload === address.upload : Boolean(file) && file === address.file;
}

// The same file gets the same id, so its address works again once it is added again. The id does not show its name.
function idOf({ name, size }) {
  return [...`${name} ${size}`]
    .reduce((hash, character) => (31 * hash + character.codePointAt(0)) >>> 0, 0)
    .toString(36);
}
