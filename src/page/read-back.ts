const SEPARATORS = /[\s().,/_-]/g;

const tidy = (text: string): string =>
  text
    // East Asian forms often change the width of what is typed.
    .replace(/[\uff01-\uff9f]+/g, (wide) => wide.normalize('NFKC'))
    .normalize('NFC')
    .replace(/[\u200b\ufeff]/g, '')
    .replace(/\s+/g, ' ')
    .trim();

/** The amounts that a formatted number can mean: `$1,200.50`, `1.200,50 €`. */
function amountsIn(shown: string): number[] {
  const digits = /^\D{0,4}?(-?\D{0,3}\d[\d\s.,']*)\D{0,5}$/.exec(shown)?.[1]?.replace(/[^\d.,-]/g, '') ?? '';
  const forms = [
    /^-?(\d+|\d{1,3}(,\d{2,3})*,\d{3})(\.\d*)?$/.test(digits) && digits.replaceAll(',', ''),
    /^-?(\d+|\d{1,3}(\.\d{3})+)(,\d*)?$/.test(digits) && digits.replaceAll('.', '').replace(',', '.'),
  ];
  return forms.flatMap((form) => (form ? Number(form) : []));
}

/** Whether every typed character is there in order, with nothing but separators put in between. */
function addsOnlySeparators(typed: string, shown: string): boolean {
  let at = 0;
  for (const character of shown) {
    if (typed.startsWith(character, at)) at += character.length;
    else if (/[\p{L}\p{N}]/u.test(character)) return false;
  }
  return at === typed.length;
}

/** Whether a field that shows this holds what was typed, allowing for the page's own formatting. */
export function holdsTyped(typedText: string, shownText: string): boolean {
  const typed = tidy(typedText).toLowerCase();
  const shown = tidy(shownText).toLowerCase();
  if (typed === shown) return true;
  // An empty mask still shows its pattern.
  if (typed === '') return !/[\p{L}\p{N}]/u.test(shown.replace(/^\+\d{1,3}/, ''));
  const amounts = /^\W?0\d|\p{L}/u.test(typed) ? [] : amountsIn(typed);
  if (amounts.length > 0) {
    if (amountsIn(shown).includes(amounts[0] as number)) return true;
    // 1250 shown as 12.50 is another amount, and so are 12.5 shown as 125 and 5 shown as -5.
    if ([typed, shown].some((text) => /^\D{0,3}-|^\D*[\d,. ]*[.,]\d{1,2}\D*$/.test(text))) return false;
  }
  const forms = [shown, shown.replace(/^\+\d{1,3}(?=\D)/, '')];
  if (forms.some((form) => addsOnlySeparators(typed, form))) return true;
  // Phone, card and account numbers may be regrouped.
  const bare = typed.replace(SEPARATORS, '');
  return (
    /^\+?[a-z\d]*\d{4}[a-z\d]*$/.test(bare) &&
    forms.some((form) => form.replace(SEPARATORS, '').replace('+', '') === bare.replace('+', ''))
  );
}
