"""Whose folder or file a path names, as a learning platform or a student would spell it."""

from collections import defaultdict
from collections.abc import Sequence

from vibkit.classroom.key import Entry
from vibkit.classroom.spreadsheets import words

SHORTEST_ID = 3  # a shorter number in a file's name is more likely to count its copies


class Owners:
    """Finds students by their machine's code, name, id or email."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        # A sign is a set of words. It is filed, with its student's code, under the longest.
        self._signs: dict[str, list[tuple[set[str], str]]] = defaultdict(list)
        for entry in entries:
            code, student = entry.answers.code, entry.student
            name = words(student.name) if any(map(str.isalpha, student.name)) else []
            joined = [["".join(name[cut:] + name[:cut])] for cut in range(len(name))]  # "leeann"
            ids = [words(student.id), words(student.email.partition("@")[0])]
            ids = [each for each in ids if len("".join(each)) >= SHORTEST_ID]
            for sign in [code], *joined, *ids, name:
                if len("".join(sign)) > 1:
                    self._signs[max(sign, key=len)].append((set(sign), code))

    def named_in(self, part: str) -> set[str]:
        """Return the codes of the students whom one folder's or file's name may mean.

        "Mary Ann Lee" does not mean Ann Lee, if the class also has a Mary Ann Lee.
        """
        present, matched = set(words(part)), defaultdict[str, set[str]](set)
        for word in present:
            for sign, code in self._signs.get(word, ()):
                if sign <= present:
                    matched[code] |= sign
        return {code for code, own in matched.items() if not any(own < m for m in matched.values())}
