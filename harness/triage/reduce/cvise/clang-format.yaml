BasedOnStyle: LLVM
AllowShortFunctionsOnASingleLine: Empty
AlwaysBreakTemplateDeclarations: MultiLine
BreakBeforeConceptDeclarations: false
ColumnLimit: 100
PointerAlignment: Left
SortIncludes: false
