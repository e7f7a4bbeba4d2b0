"""The printed report's style sheet. It is inlined, so that a saved report stands alone."""

STYLE = """
@page { margin: 18mm; @bottom-right { content: counter(page); font: 9pt sans-serif; color: #555 } }
html { print-color-adjust: exact; -webkit-print-color-adjust: exact }
body { max-width: 46em; margin: 2em auto; padding: 0 1em; color: #1c1e21;
  font: 11pt/1.5 system-ui, sans-serif; overflow-wrap: break-word }
@media print { body { margin: 0; padding: 0; max-width: none; font-size: 10pt } }
article + article { break-before: page; margin-top: 4em }
header { border-bottom: 2px solid; margin-bottom: 1.5em }
header h1 { margin: 0; font-size: 1.9em }
header p { margin: .2em 0 .6em; color: #555 }
h1, h2, h3, h4, .byline, .quote { break-after: avoid }
h1, h2, h3, h4 { line-height: 1.25; margin: 1.3em 0 .4em }
h1 { font-size: 1.5em } h2 { font-size: 1.25em } h3 { font-size: 1.05em }
a[href] { color: #1a55a8 }
a[data-path]::after { content: attr(data-path); display: inline-block; margin-inline-start: .4em;
  color: #555; font: .85em ui-monospace, monospace }
code, kbd, .diff { font: .9em ui-monospace, monospace }
pre { padding: .7em .9em; background: #f4f5f7; border-radius: 4px; white-space: pre-wrap }
table { border-collapse: collapse; margin: 1em 0 }
th, td { border: 1px solid #c8ccd2; padding: .25em .6em; text-align: start }
tr, .post { break-inside: avoid }
.align-left { text-align: left } .align-right { text-align: right }
.align-center { text-align: center }
blockquote, .markdown-alert { margin: 1em 0; padding-inline-start: 1em;
  border-inline-start: 3px solid #c8ccd2 }
li:has(> input) { list-style: none }
li > input { float: inline-start; margin: .35em 0 0; margin-inline-start: -1.4em }
details::details-content { content-visibility: visible }
.markdown-alert-title { font-weight: 600; margin-bottom: 0 }
.markdown-alert-title::before { content: attr(data-label) }
.footnote { font-size: .9em }
.footnote::before { content: "[" attr(data-label) "]"; float: inline-start;
  margin-inline-end: .5em }
.footnote-ref::before { content: "[" attr(data-label) "]" }
.image::before { content: "[image: " attr(data-label) "]" }
img { max-width: 100% } figure { margin-inline: 0 } dt { font-weight: 600 }
.diagram img { display: block; height: auto; max-height: 220mm; margin: 0 auto;
  object-fit: contain }
.language:has(+ .diagram) { display: none }
.diagram summary, .undrawn::before { color: #555; font-size: .8em }
.diagram summary::after { content: "Source" }
.diagram details:not([open], :has(mark))::details-content { content-visibility: hidden }
@media print { .diagram details:not([open], :has(mark)) { display: none } }
.undrawn::before { content: "This diagram could not be drawn." }
pre, code { direction: ltr; unicode-bidi: isolate }
article * * * * * * * * * * * * * * * * * :is(ul, ol, dd, blockquote, .markdown-alert) {
  margin-inline: 0; padding-inline-start: .2em; border: 0 }
:is(sub, sup, small, rt, code, .footnote) :is(sub, sup, small, rt, code, .footnote) {
  font-size: max(.85em, 7pt) }
math * * * * * * * * * * * * { math-depth: inherit }
.display { display: block; margin: 1em 0; white-space: pre-wrap }
mark > .display { background: var(--tint) }
mtd[columnalign=left] { text-align: left } mtd[columnalign=right] { text-align: -webkit-right }
.language { display: block; margin: 1em 0 -1em; color: #555; font-size: .8em; break-after: avoid }
.language::before { content: attr(data-label) }
.hidden-text { position: relative; margin: 0 .15em; padding: 0 .4em; border: 1px dashed #8a5a00;
  border-radius: 4px; color: #8a5a00; font: .85rem system-ui, sans-serif; cursor: pointer }
.hidden-text.address { margin: 0; padding: 0 .15em; border: 0; color: #555 }
.hidden-text > input { position: absolute; width: 1px; height: 1px; opacity: 0 }
.hidden-text:has(:focus-visible) { outline: 2px solid #1a55a8 }
.hidden-text::before { content: attr(data-label) ": " } .address::before { content: none }
.hidden-text > span::before { content: attr(data-text); white-space: pre-wrap;
  overflow-wrap: anywhere; unicode-bidi: isolate }
.address > span::before { content: "(" attr(data-text) ")" }
@media screen { .hidden-text > :not(:checked) + span::before { content: "…" } }
.contested { --tint: #fdeea8; --edge: #a07c00 } .reopened { --tint: #fdd5b0; --edge: #b85a00 }
.resolved { --tint: #cfe2fb; --edge: #2563b0 } .applied { --tint: #cdeed3; --edge: #257a3a }
mark { background: var(--tint); color: inherit; border-bottom: 1px solid var(--edge) }
.mark-label { line-height: 0 }
.mark-label::before { content: attr(data-label) }
.mark-label::before, .number { padding: 0 .4em; border-radius: 1em; background: #1c1e21;
  color: #fff; font: 600 .85em system-ui, sans-serif }
.record > h2 { margin-top: 2em; padding-bottom: .2em; border-bottom: 1px solid #c8ccd2 }
.thread { margin: 1.3em 0; padding-left: .9em; border-left: 3px solid var(--edge) }
.thread > h3 { margin: 0 0 .4em; font-size: 1em }
.quote { margin: 0; padding: .2em .5em; width: fit-content; background: var(--tint) }
.first-quote, .byline { color: #555; font-size: .9em }
.first-quote, .post > * { margin: .25em 0 }
.post { margin-top: .6em }
.post :is(h1, h2, h3) { font-size: 1em }
.byline b { color: #1c1e21 }
.diff { padding: .4em .6em; background: #f4f5f7; white-space: pre-wrap }
del { background: #fbd5d5 } ins { background: #cdeed3 }
"""
