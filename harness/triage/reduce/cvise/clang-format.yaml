BasedOnStyle: LLVM
AllowShortFunctionsOnASingleLine: Empty
ColumnLimit: 100
PointerAlignment: Left
SortIncludes: false
