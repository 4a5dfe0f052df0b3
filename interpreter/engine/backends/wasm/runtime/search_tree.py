"""The tree of a Monte Carlo search, as a hash table of what has come of positions and of moves.

A row is a key, and a word that holds its number of play-outs and their mean worth. A
position's key is all that the searching side can see of it, so equal positions share a row however
they came about, and chance needs no rows of its own. Each play-out starts again from the root.
"""

from .dice import random_below
from .intrinsics import inline, load, square_root, store
from .memo import hash_of, mixed
from .memory_layout import PATH, PATH_ROW_SIZE, TREE, TREE_ROW_SIZE, Cell, Setting
from .values import NONE, PIECE, count_effort, item, length, payload, set_item, tag
from .wholes import whole

WIN = 1 << 12  # What a battle is worth to a side. A slow win is worth a little less.
_A_DRAW = WIN // 2
_COUNT_BITS = 24
_ONE_PLAY_OUT, _COUNT = 1, (1 << _COUNT_BITS) - 1
_FINE = 20  # Bits that a mean has below a point of worth.

_CURIOSITY = WIN << _FINE
# Some play-outs repeat a move for as long as they can, to find what only a long run of it gains.
_ONE_PERSISTS_IN, _OVER_ANY_SCORE = 3, 1 << 62
_VISITS_TO_PERSIST, _LONGEST_RUN = 8, 10
_EFFORT_A_PLAY_OUT, _EFFORT_A_MOVE = 100, 3
_DOUBT = WIN // 2 << _FINE
_RECENCY = 3
_MOST_RETURNS = 4
_TRUSTED = 4  # Play-outs, before a move's mean can stand for those of its rivals.
_VISITS_A_RIVAL = 6  # Before any is tried in place of the game's own choice.
_FAVOURITES_SHARE = 2  # The game's own choice has one part in this many of the curiosity.


def enter_tree(viewer: int) -> None:
    store(Cell.VIEWER, viewer)
    store(Cell.IN_TREE, True)
    store(Cell.PERSISTS, random_below(_ONE_PERSISTS_IN) == 0)
    count_effort(_EFFORT_A_PLAY_OUT)


@inline
def leave_tree(delay: int) -> None:
    store(Cell.IN_TREE, False)
    store(Cell.DELAY, delay)


@inline
def is_in_tree() -> bool:
    return load(Cell.IN_TREE) != 0


@inline
def viewer() -> int:
    return load(Cell.VIEWER)


@inline
def observe(value: int) -> None:
    store(Cell.POSITION_KEY, hash_of(load(Cell.POSITION_KEY) + 1, value))


def shuffle(items: int) -> None:
    for at in range(1, length(items)):
        other = random_below(at + 1)
        moved = item(items, at)
        set_item(items, at, item(items, other))
        set_item(items, other, moved)


def _row(key: int) -> int:
    """The key's own, or the empty one that it would take."""
    place = mixed(0, key) >> 40
    while True:
        row = TREE + TREE_ROW_SIZE * (place & load(Setting.TREE_ROWS) - 1)
        if load(row) == key or not load(row):
            return row
        place += 1


def _taken(key: int) -> int:
    row = _row(key)
    if not load(row):
        store(row, key)
        store(Setting.TREE_USED, load(Setting.TREE_USED) + 1)
    return row


def _times_on_path(key: int) -> int:
    times = 0
    for at in range(load(Cell.DEPTH)):
        times += load(PATH + PATH_ROW_SIZE * at + 24) == key
    return times


def visit(visits_to_grow: int) -> bool:
    """Of the position observed. The tree ends here if it is little known, or keeps coming round."""
    key = load(Cell.POSITION_KEY) | 1
    store(Cell.POSITION_KEY, 0)
    store(Cell.NODE, key)
    has_room = 4 * load(Setting.TREE_USED) < 3 * load(Setting.TREE_ROWS)
    has_room = has_room and PATH + PATH_ROW_SIZE * (load(Cell.DEPTH) + 1) <= TREE
    if has_room and _times_on_path(key) < _MOST_RETURNS:
        row = _taken(key)
        store(row + 8, load(row + 8) + _ONE_PLAY_OUT)
        if load(row + 8) > payload(visits_to_grow):
            return True
    store(Cell.IN_TREE, False)
    return False


@inline
def _mean(word: int) -> int:
    return word >> _COUNT_BITS


def _assured(word: int) -> int:
    """The mean, less a margin for having been little tried."""
    return (
        _mean(word) - (_DOUBT << 4) // square_root((word & _COUNT) << 8)
        if word
        else -_OVER_ANY_SCORE
    )


def _with_worth(word: int, worth: int) -> int:
    """Later play-outs weigh more, since the moves that follow have been better chosen in them."""
    count = (word & _COUNT) + 1
    mean = _mean(word) + ((worth << _FINE) - _mean(word)) * _RECENCY // (count + _RECENCY - 1)
    return mean << _COUNT_BITS | count


def select(side: int, options: int, favourites: int) -> int:
    """By its mean worth, and a bonus that fades as it is tried: the rule known as PUCT.

    `favourites` holds the game's own choice, if it has one. That comes first, and has more bonus.
    """
    node = load(Cell.NODE)
    count = length(options)
    mover = load(Cell.MOVER)
    store(Cell.MOVER, -1)  # The tree's own dice.
    if count + length(favourites) == 0:
        return NONE
    curiosity = _CURIOSITY * square_root(load(_row(node) + 8) << 8) >> 4
    chosen = NONE
    best = -1
    main = 0  # The word of the best move so far.
    untried = WIN << _FINE  # What a move is taken to be worth until it is tried.
    if length(favourites):
        chosen = item(favourites, 0)
        main = load(_row(hash_of(node, chosen) | 1) + 8)
        untried = _mean(main) if main else untried
        curiosity = curiosity // _FAVOURITES_SHARE
        best = untried + curiosity // (1 + (main & _COUNT))
        count = count if load(_row(node) + 8) > _VISITS_A_RIVAL * count else 0
    persists = load(Cell.PERSISTS) and load(_row(node) + 8) > _VISITS_TO_PERSIST
    persists = persists and random_below(_LONGEST_RUN) > 0
    at = random_below(count) if count else 0  # So that equals take turns.
    for _ in range(count):
        at = at + 1 if at + 1 < count else 0
        word = load(_row(hash_of(node, item(options, at)) | 1) + 8)
        score = (_mean(word) if word else untried) + curiosity // count // (1 + (word & _COUNT))
        if persists and hash_of(side, item(options, at)) == load(Cell.LAST_MOVE):
            score = _OVER_ANY_SCORE
        main = word if _assured(word) > _assured(main) else main
        if score > best:
            best = score
            chosen = item(options, at)
    store(Cell.MOVER, mover)
    row = _taken(hash_of(node, chosen) | 1)
    is_trial = main != load(row + 8) and main & _COUNT >= _TRUSTED
    store(Cell.LAST_MOVE, hash_of(side, chosen))
    count_effort(_EFFORT_A_MOVE * count)
    step = PATH + PATH_ROW_SIZE * load(Cell.DEPTH)
    store(step, row)
    store(step + 8, side)
    store(step + 24, node)
    store(step + 16, _mean(main) >> _FINE if is_trial else -1)
    store(Cell.DEPTH, load(Cell.DEPTH) + 1)
    return chosen


def _worth(side: int, verdict: int, delay: int) -> int:
    """A battle that never ends is worth no more than a defeat, so that nobody stalls."""
    if tag(verdict) == PIECE:
        return WIN - delay if verdict == side else 0
    return 0 if verdict == NONE else _A_DRAW


def back_up(verdict: int, rounds: int, sides: int) -> int:
    """Gives the battle's worth to the side that searches, in two parts: as played, and as judged.

    What comes of a move that was only a trial tells nothing of the moves before it. So they get
    what the main move there has been worth: to the side that made it, and to its only rival.
    """
    depth = load(Cell.DEPTH)
    delay = payload(load(Cell.DELAY)) + payload(rounds)
    delay = delay if delay < WIN // 4 else WIN // 4
    trier = NONE
    instead = 0
    while True:
        depth -= 1
        step = PATH + PATH_ROW_SIZE * depth
        side = load(step + 8) if depth >= 0 else viewer()
        worth = _worth(side, verdict, delay)
        if trier != NONE and (side == trier or payload(sides) == 2):
            worth = instead if side == trier else WIN - instead
        if depth < 0:
            return whole(_worth(side, verdict, delay) + worth * 2 * WIN)
        store(load(step) + 8, _with_worth(load(load(step) + 8), worth))
        if load(step + 16) >= 0:
            trier = side
            instead = load(step + 16)
