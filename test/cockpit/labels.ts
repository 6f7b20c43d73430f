/** Runs in the page. Notes where on the screen each text of the map's last drawing is. */
function recordLabels() {
  const canvas = document.querySelector('#map');
  const map = canvas.getContext('2d');
  const { fillText, clearRect } = map;
  map.clearRect = (...area) => {
    window.labels = {};
    clearRect.apply(map, area);
  };
  map.fillText = (text, x, y) => {
    const box = canvas.getBoundingClientRect();
    if (window.labels) window.labels[text] = { x: box.x + x, y: box.y + y - 1 };
    fillText.call(map, text, x, y);
  };
}

/** Gives a function that waits for the map's next drawing, and returns the place of each text in it. */
export async function watchLabels(page) {
  await page.evaluate(recordLabels);
  return async () => {
    await page.evaluate(() => (window.labels = null));
    return (await page.waitForFunction(() => window.labels)).jsonValue();
  };
}
