"""The protocol's nearest word for each of ours, which picks an icon or a colour."""

from lsprotocol.types import CompletionItemKind as Item
from lsprotocol.types import SemanticTokenTypes as Token
from lsprotocol.types import SymbolKind

from ...grammar.nodes import PartSort
from ...interpreter.api.editing import Category, Syntax

TOKENS: dict[Category | Syntax, Token] = {
    Category.KIND: Token.Class,
    Category.RECORD: Token.Struct,
    Category.CLOCK: Token.Type,
    Category.CONDITION: Token.EnumMember,
    Category.WORD_SET: Token.Enum,
    Category.WORD: Token.EnumMember,
    Category.FIELD: Token.Property,
    Category.TABLE: Token.Function,
    Category.COLUMN: Token.Property,
    Category.DEFINE: Token.Function,
    Category.ACTION: Token.Method,
    Category.STEP: Token.Method,
    Category.CONSTRAINT: Token.Function,
    Category.TRIGGER: Token.Function,
    Category.VARIABLE: Token.Variable,
    Syntax.KEYWORD: Token.Keyword,
    Syntax.BUILT_IN: Token.Function,
    Syntax.NUMBER: Token.Number,
    Syntax.TEXT: Token.String,
    Syntax.COMMENT: Token.Comment,
}

ITEMS: dict[Category | None, Item] = {
    Category.KIND: Item.Class,
    Category.RECORD: Item.Struct,
    Category.CLOCK: Item.Unit,
    Category.CONDITION: Item.EnumMember,
    Category.WORD_SET: Item.Enum,
    Category.WORD: Item.EnumMember,
    Category.FIELD: Item.Field,
    Category.TABLE: Item.Function,
    Category.COLUMN: Item.Field,
    Category.DEFINE: Item.Function,
    Category.ACTION: Item.Method,
    Category.STEP: Item.Method,
    Category.CONSTRAINT: Item.Interface,
    Category.TRIGGER: Item.Event,
    Category.VARIABLE: Item.Variable,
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
