// Matching ignores case, accents and punctuation. Whatever is typed is text.
const PLAIN = { ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", ŧ: "t", æ: "ae", œ: "oe", þ: "th", ß: "ss", ς: "σ", ʼ: "'" };
const ACCENTS = /[\u00ad\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u0640\u064b-\u065f\u0670\u200c-\u200f]/g;
const WORD = /[\p{L}\p{N}\p{M}]+/gu;
// In these scripts a match starts where a word does. Others join words, or their prefixes, up.
const SPACED = String.raw`[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{N}]`;
const MONTH = "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";
const DAY = String.raw`(\d\d?)(?:st|nd|rd|th)?`;
// "3 December", "3rd of December 2026", "December 3, 2026" or "December 2026"
const DATE = String.raw`(?:${DAY} +(?:of +)?)?(${MONTH})\b(?:\.? +${DAY}(?![\d:]))?(?:,? +(\d{4}))?(?=[,.?!]|\s|$)`;
const PART = new RegExp(String.raw`["“„«「]([^"“”»」]*)["“”»」]|(?=\d|\w+\.? +\d)${DATE}|[^\s"“”„«»「」]+`, "g");
const ORDINALS = `first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
  fifteenth sixteenth seventeenth eighteenth nineteenth twentieth`.split(/\s+/);

const foldRun = (run) =>
  run.normalize("NFKD").toLowerCase().replace(ACCENTS, "").replace(/[łøđðħıŧæœþßςʼ]/g, (letter) => PLAIN[letter]).normalize("NFC");
const fold = (text) => text.toLowerCase().replace(/[^\0-\x7f]+/g, foldRun);

const inARow = (words) => words.join(String.raw`[^\p{L}\p{N}\n]+`);
// The check for the start comes second, so that the engine can skip ahead to the word.
const startsWord = (word) => (new RegExp(`^${SPACED}`, "u").test(word) ? `${word}(?<!${SPACED}${word})` : word);
const ENDS_WORD = `(?:(?<!${SPACED})|(?!${SPACED}))`;

// A word less its English ending, and what may follow that.
function rootOf(word) {
  const [, beforeY] = word.match(/^([a-z]{3,})(?:y|ie[sd])$/) ?? [];
  const [, bare] = word.match(/^([a-z]{4,}?)(?:e?s|ed|ing)$/) ?? word.match(/^([a-z]{3})s$/) ?? [];
  return beforeY ? [beforeY, "(?:y|ie[sd]?)"] : bare ? [bare, bare.length > 3 ? `(?:ing|e[sd]?|s|${ENDS_WORD})` : `(?:s|${ENDS_WORD})`] : [word, ""];
}

// How words are found in speech. Unless quoted or a number, the last may be unfinished.
function asSaid(typed, isQuoted) {
  const last = typed.at(-1);
  const [root, ending] = isQuoted || /\d$/.test(last) ? [last, ENDS_WORD] : rootOf(last);
  const words = typed.with(-1, root);
  const exact = inARow(words.with(0, startsWord(words[0])));
  if (isQuoted || words.join("").length < 3) return { words, said: new RegExp(exact + ending, "u") };
  // "824" is also "8.24", and "SD-JWT" is "SDJWT". A long word may end a compound: "Messebudget".
  const pieces = words.flatMap((word) => word.match(/\d|\D+/gu));
  const joined = pieces.with(0, startsWord(pieces[0])).join("[-.,:/&]?");
  const compound = /^\p{L}{6,}$/u.test(words.join(" ")) ? [`${root}(?<=\\p{L}{4}${root})`] : [];
  return { words: pieces, said: new RegExp(`(?:${[...new Set([exact, joined]), ...compound].join("|")})${ending}`, "u") };
}

// How they are found in a row: anywhere in a word, but numbers whole.
const asListed = (text) => new RegExp(text.replace(/^\d/, "(?<!\\d)$&").replace(/\d$/, "$&(?!\\d)"), "u");

// A date is found as the rows show it, and however it is said. People seldom say the year.
function dateTerm(day, month, year) {
  const short = month.slice(0, 3);
  const name = `(?:${MONTH.split("|").find((each) => each.startsWith(short))})`;
  const tens = day > 30 ? "thirty" : "twenty";
  const ordinal = day === 30 ? "thirtieth" : day > 20 ? `${tens}\\W${ORDINALS[(day - 1) % 10]}` : ORDINALS[day - 1];
  const nth = `(?:0?${day}(?:st|nd|rd|th)?|(?<!ty\\W)${ordinal})`;
  const said = day ? `${name}\\.? (?:the )?${nth}|${nth} (?:of )?${name}` : `${name},? (?:of )?${year}`;
  const listed = asListed([day, short, year].filter(Boolean).join(" "));
  return { words: [short], said: new RegExp(`\\b(?:${said})\\b`, "u"), listed };
}

// A term is a word, a quoted phrase or a date. A common one says little of what is looked for.
function termsOf(query, commonWords) {
  return [...fold(query).matchAll(PART)].flatMap(([typed, quoted, dayBefore, month, dayAfter, year]) => {
    if (month) return [dateTerm(+(dayBefore ?? dayAfter ?? 0), month, year)];
    const words = (quoted ?? typed).match(WORD);
    if (!words) return [];
    const isQuoted = quoted !== undefined;
    const isCommon = !isQuoted && words.every((word) => commonWords.has(word));
    return [{ ...asSaid(words, isQuoted), listed: asListed(inARow(words)), isCommon }];
  });
}

// Whether one line of a folded text holds every term.
function isSaid(text, terms) {
  if (!terms.every(({ words }) => words.every((word) => text.includes(word)))) return false;
  for (let from = 0; from < text.length; ) {
    const found = text.slice(from).search(terms[0].said);
    if (found < 0) break;
    const end = text.indexOf("\n", from + found) + 1 || text.length;
    const line = text.slice(text.lastIndexOf("\n", from + found) + 1, end);
    if (terms.every(({ said }) => said.test(line))) return true;
    from = end;
  }
  return false;
}

// The part of a line around its first match, as text and <mark> nodes.
function marked(text, terms) {
  const [LEAD, LENGTH] = [80, 260];
  const letters = text.match(/\P{M}\p{M}*/gu) ?? [];
  const pieces = letters.map(fold);
  const origin = pieces.flatMap((piece, place) => Array(piece.length).fill(place));
  const folded = pieces.join("");
  const isMatch = letters.map(() => false);
  for (const { said } of terms) {
    for (const match of folded.matchAll(new RegExp(said, "gu"))) {
      isMatch.fill(true, origin[match.index], origin[match.index + match[0].length - 1] + 1);
    }
  }
  const first = Math.max(0, Math.min(isMatch.indexOf(true) - LEAD, letters.length - LENGTH));
  const last = Math.min(letters.length, first + LENGTH);
  const nodes = first ? ["…"] : [];
  for (let from = first, to = first; from < last; from = to) {
    while (to < last && isMatch[to] === isMatch[from]) to++;
    const textContent = letters.slice(from, to).join("");
    nodes.push(isMatch[from] ? Object.assign(document.createElement("mark"), { textContent }) : textContent);
  }
  return last < letters.length ? [...nodes, "…"] : nodes;
}
