"""The protocol's nearest word for each of ours, which picks an icon or a colour."""

from lsprotocol.types import CompletionItemKind as Item
from lsprotocol.types import SemanticTokenTypes as Token
from lsprotocol.types import SymbolKind

from pennon.grammar.nodes import PartSort
from pennon.interpreter.api.editing import Category, Syntax

_NAMES = {
    Category.KIND: (Token.Class, Item.Class),
    Category.RECORD: (Token.Struct, Item.Struct),
    Category.CLOCK: (Token.Type, Item.Unit),
    Category.CONDITION: (Token.EnumMember, Item.EnumMember),
    Category.WORD_SET: (Token.Enum, Item.Enum),
    Category.WORD: (Token.EnumMember, Item.EnumMember),
    Category.FIELD: (Token.Property, Item.Field),
    Category.TABLE: (Token.Function, Item.Function),
    Category.COLUMN: (Token.Property, Item.Field),
    Category.DEFINE: (Token.Function, Item.Function),
    Category.ACTION: (Token.Method, Item.Method),
    Category.STEP: (Token.Method, Item.Method),
    Category.CONSTRAINT: (Token.Function, Item.Interface),
    Category.TRIGGER: (Token.Function, Item.Event),
    Category.VARIABLE: (Token.Variable, Item.Variable),
}

TOKENS: dict[Category | Syntax, Token] = {
    **{category: token for category, (token, _) in _NAMES.items()},
    Syntax.KEYWORD: Token.Keyword,
    Syntax.BUILT_IN: Token.Function,
    Syntax.NUMBER: Token.Number,
    Syntax.TEXT: Token.String,
    Syntax.COMMENT: Token.Comment,
}

ITEMS: dict[Category | None, Item] = {
    **{category: item for category, (_, item) in _NAMES.items()},
    None: Item.Keyword,
}

SYMBOLS: dict[PartSort | None, SymbolKind] = {
    PartSort.KIND: SymbolKind.Class,
    PartSort.RECORD: SymbolKind.Struct,
    PartSort.WORDS: SymbolKind.Enum,
    PartSort.CLOCK: SymbolKind.Variable,
    PartSort.CONDITION: SymbolKind.EnumMember,
    PartSort.TABLE: SymbolKind.Array,
    PartSort.DEFINE: SymbolKind.Function,
    PartSort.ACTION: SymbolKind.Method,
    PartSort.STEP: SymbolKind.Method,
    PartSort.CONSTRAINT: SymbolKind.Interface,
    PartSort.TRIGGER: SymbolKind.Event,
    PartSort.OUTCOME: SymbolKind.Function,
    PartSort.TACTIC: SymbolKind.Method,
    PartSort.HEADLINE: SymbolKind.Function,
    PartSort.EXAMPLE: SymbolKind.String,
    None: SymbolKind.Field,
}
