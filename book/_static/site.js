// Whatever scrolls sideways must be reachable by keyboard. Formulas and folds change size late.
document.addEventListener("DOMContentLoaded", () => {
  const watcher = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
    }
  });
  const boxes = "pre, div.math, span.math, .cell_output .output, .pst-scrollable-table-container, dt.sig";
  document.querySelectorAll(`article :is(${boxes})`).forEach((box) => watcher.observe(box));
});
