"""The spellings of the notation, as regular expressions over lower-cased text."""

import re
import string

from rules.dice.syntax import FAMILIAR_STATS

# Character for character, so that a position in the result is a position in what was typed.
PLAIN = (
    {ord(letter) + 0xFEE0: letter.lower() for letter in map(chr, range(0x21, 0x7F))}  # the full-width forms
    | {ord(letter): letter.lower() for letter in string.ascii_uppercase}
    | {ord(typed): meant for typed, meant in zip("×✕✖÷➗∗➕﹢’", "xxx//*++'", strict=True)}
    | dict.fromkeys(map(ord, "−–—―‑‐‒﹣➖"), "-")
)

_LETTER = r"[^\W\d_]"
# "kh" is a modifier in "4d6kh" and "4d6khx2", but not in "d20 khan".
_ENDS = rf"(?:(?!{_LETTER})|(?=(?:k[hl]?|[dp][hl]|r[or]|m[ia]|cs|tl?|i[er]|x)\s*[0-9<>=]))"
_COMPARE = r">=|<=|==|[<>=≥≤]"
_STAT = "(?:" + "|".join([*FAMILIAR_STATS.values(), *FAMILIAR_STATS]) + f")(?!{_LETTER})"
_DIE = rf"d\s*(?:[0-9]+|%|f{_ENDS})"
_EDGE = rf"(?:adv(?:antage)?|dis(?:adv(?:antage)?)?)(?!{_LETTER})"
_TERM = rf"[\s+-]*(?:[0-9(]|{_DIE}|{_STAT})"

DISCORD_TAG = re.compile(r"<(?:a?:\w+:|@[!&]?|#)[0-9]+>")
REPEAT = re.compile(rf"\s*([0-9]+)(?:\s*[x#]|\s+(?=[0-9(]))(?=[\s0-9(+*/-]*{_DIE})")
ATOM = re.compile(rf"\s*(?:([0-9]*)\s*d\s*([0-9]+|%|f{_ENDS})|([0-9]+)|({_STAT})|(\()|([+-]))")

WORD = re.compile(rf"\s*({_LETTER}+)")
OPERATOR = re.compile(rf"\s*([+*/-]|x(?={_TERM}))")
COMPARISON = re.compile(rf"\s*({_COMPARE})")
CLOSE = re.compile(r"\s*\)")
SEPARATOR = re.compile(r"\s*;\s*")
EDGE = re.compile(rf"\s*({_EDGE})")

MODIFIER = re.compile(
    rf"(?P<bang>!)(?:(?P<bang_test>{_COMPARE})?(?P<bang_face>[0-9]+))?"
    rf"|\s*(?:(?P<select>k[hl]?|[dp][hl]|d(?=\s*[0-9]))(?:\s*(?P<count>[0-9]+)|{_ENDS})"
    rf"|(?P<clamp>min?|max?)\s*(?P<limit>[0-9]+)"
    rf"|(?P<borrowed>tl?|i[er])(?P<threshold>[0-9]+)|(?P<middle>km)(?P<kept>[0-9]+)"
    rf"|(?P<kind>i?e|r[or]?|cs)(?:\s*(?P<test>{_COMPARE})?\s*(?P<face>[0-9]+|(?<=[<>=])-1)|{_ENDS}))"
)

_WORD = rf"(?!{_EDGE}|x(?!{_LETTER})){_LETTER}+"
LABEL = re.compile(
    r"\s*\[(?P<bracketed>[^\[\]]*)\]"
    rf"|\s+(?P<bare>{_WORD}(?=\s*(?:[+*/-]{_TERM}|\)|{_COMPARE}))|{_WORD}(?: {_WORD})*(?=\s*;))"
)
LAST_LABEL = re.compile(rf"\s+(?P<bare>{_WORD})(?=\s*(?:$|[#!]))")

MARKED_COMMENT = re.compile(r"\s*#|\s*!(?!\s*(?:$|[!<>=]|[0-9]+\s*$))")
PLAIN_COMMENT = re.compile(r"[,:.]?\s+(?![\s\d!<>=)\[%^±]|ー\s*\d)")
# What other bots write straight after the dice. A DC or a level there is a remark.
FOREIGN_MODIFIER = re.compile(r"\s*(?!dc|ac|hp|lv)(?P<name>[a-z]{1,3})[<>=]*[0-9]+(?![\w'])")
LEADING_LABEL = re.compile(
    rf"\s*(?:\((?P<round>{_LETTER}[^()]*)\):?|\[(?P<square>[^\[\]]+)\]:?|(?P<colon>{_LETTER}[^:;#!]*):)"
    rf"\s*(?=(?:[0-9]+\s*[x#]?\s*)?[0-9]*\s*{_DIE})"
)
NEXT_ROLL = re.compile(
    rf";(?=\s*(?:\([^();]*\):?|\[[^\[\];]*\]:?|{_LETTER}[^:;#!]*:)?[\s(+-]*(?:[0-9]+(?:\s*[x#]\s*|\s+))?[0-9]*{_DIE})"
)
LONE_D20_AND_STAT = re.compile(rf"\s*1?d20\s+({_STAT})")
DIFFICULTY = re.compile(r"\b(?:dc|vs\.?) ?:?(?:ac ?)?([0-9]+)\b")
SIGNED_DIE = re.compile(r"\s*([+-])\s*d([0-9]+|%)")
HIDDEN_ROLL = re.compile(
    rf"(?<!{_LETTER})(?:d[0-9%]|[0-9]\s*d\s*[0-9f]|{_EDGE}"
    rf"|(?:k[hl]?|[dp][hl]|r[or]?|e|min?|max?|c[sf]|x|tl?|f|i[er]|km)[<>=]*[0-9]|(?:k[hl]|d[hl])(?!{_LETTER}))"
    rf"|[+*/<>=≥≤-]\s*(?:[0-9]|\(\s*[0-9])|[+-]\s*{_STAT}"
    r"|\b(?:plus|minus|times|keep|drop|reroll|explode)\s+(?:the\s+)?(?:[0-9]|highest|lowest)"
)
