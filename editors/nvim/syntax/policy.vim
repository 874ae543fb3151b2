if exists("b:current_syntax")
  finish
endif

" These two start declarations too, which must win: a later match does, but none outranks a keyword.
syntax match policyStep /\v<%(screen|set)>/

" The words that start a declaration are ordinary names anywhere else, so they are matched outside brackets only.
syntax match policyDeclaration nextgroup=policyName skipwhite
      \ /\v^\s*%(export\s+)?%(policy|use|keywords|ids|apps|sites|pattern|extend|element|screen|let)>/
syntax match policyDeclaration nextgroup=policyName skipwhite
      \ /\v^\s*%(counter|timer|remember|setting|input|set|rule|lock|test)>/
syntax match policyName /\h[[:alnum:]_.]*/ contained
syntax region policyBrackets start=/[{([]/ end=/[})\]]/ contains=TOP,policyDeclaration
syntax match policyMember /\.\h\w*/

syntax keyword policyStep task file locale after at expect approve uncaptured judge repeat in
syntax keyword policyKeyword on when unless except needs as by fallback sum within per until once up to offer about review last above tag check if then else
syntax keyword policyKeyword and or not has is any count inside holds beside since
syntax keyword policyEffect allow warn wait confirm block stop
syntax keyword policyEvent visit away action tap long_press swipe type submit scroll back home key launch open shell grant say
syntax keyword policyConstant true false never nothing unlimited none low medium high critical monday tuesday wednesday thursday friday saturday sunday
syntax keyword policyVariable target self app activity typed argument commands event direction now clock weekday partial here
syntax match policyFunction /\h\w*\ze(/

syntax match policyOperator /=>\|[=!<>]=\?\|[+-]/
syntax match policyNumber /\v<\d%(\w|[.:]\d)*%( \u{3}>)?/
syntax region policyString start=/"/ skip=/\\./ end=/"\|$/ contains=policyEscape
syntax match policyEscape /\v\\%(u\{\x+\}|.)/ contained
syntax match policyRegex #\v/%(\\.|[^\\/])+/#
syntax match policyComment #//.*# contains=@Spell
syntax sync fromstart

highlight default link policyDeclaration Keyword
highlight default link policyKeyword Keyword
highlight default link policyStep Keyword
highlight default link policyEffect Keyword
highlight default link policyName Function
highlight default link policyFunction Function
highlight default link policyEvent Type
highlight default link policyConstant Constant
highlight default link policyVariable Identifier
highlight default link policyOperator Operator
highlight default link policyNumber Number
highlight default link policyString String
highlight default link policyRegex String
highlight default link policyEscape SpecialChar
highlight default link policyComment Comment

let b:current_syntax = "policy"
