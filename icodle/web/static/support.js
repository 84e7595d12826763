// The operator's note on support, shown beside whatever writing called for it.

export function showSupport(after, wanted) {
  const shown = after.nextElementSibling?.matches(".support") ? after.nextElementSibling : null;
  if (!wanted) shown?.remove();
  if (!wanted || shown) return;
  after.after(document.getElementById("support").content.firstElementChild.cloneNode(true));
}
