"""A document that shows everything as it would stand in a two-column paper."""

from collections.abc import Mapping, Sequence

from axis.analysis.latex.text import UNICODE, escape

_PREAMBLE = r"""\documentclass[twocolumn]{article}
\usepackage[textwidth=6.9in,textheight=9.2in,columnsep=0.3in]{geometry}
\usepackage{booktabs,graphicx}
\makeatletter
\setlength{\@fptop}{0pt}\setlength{\@dblfptop}{0pt}
\setlength{\@fpsep}{20pt}\setlength{\@dblfpsep}{20pt}
\makeatother
\setcounter{topnumber}{9}\setcounter{totalnumber}{9}\setcounter{dbltopnumber}{9}
\renewcommand{\topfraction}{1}\renewcommand{\dbltopfraction}{1}\renewcommand{\textfraction}{0}
\raggedbottom"""
# Each letter is set in the first font that has it. TeX would leave out one that none has, so its code stands in.
_FONTS = r"""% Copy this block into your own paper, unless that already sets these letters, as ctex and xeCJK do.
\ifdefined\Umathcode
  \usepackage{fontspec}
  \makeatletter
  \newcommand{\AxisFindFont}[2]{\@for\name:=#2\do{\ifdefined#1\else
    \IfFontExistsTF{\name}{\expandafter\newfontface\expandafter#1\expandafter{\name}}{}\fi}\providecommand{#1}{}}
  \makeatother
  \AxisFindFont{\AxisCJKFont}{WenQuanYi Micro Hei,Noto Serif CJK SC,Noto Sans CJK SC,%
    Songti SC,SimSun,FandolSong-Regular.otf}
  \AxisFindFont{\AxisOtherFont}{DejaVu Serif,Times New Roman}
  \NewDocumentCommand{\AxisChar}{mm}{{%
    \iffontchar\font"#1 \else\AxisOtherFont\fi\iffontchar\font"#1 \else\AxisCJKFont\fi
    \iffontchar\font"#1 #2\else\normalfont\tiny[#1]%
      \PackageWarning{AXIS}{No font has U+#1. Name one that does in preview.tex}\fi}}
\fi"""
_WRONG_ENGINE = r"""\ifdefined\Umathcode\else
  \noindent\fbox{\parbox{0.96\linewidth}{\raggedright\textbf{Compile this file with \texttt{lualatex preview.tex}.}
    Some names have letters that pdflatex cannot set, and here their codes stand in brackets.}}
  \AtEndDocument{\PackageWarningNoLine{AXIS}{pdflatex cannot set some names. Run: lualatex preview.tex}}
\fi"""


def preview(inputs: Mapping[str, str], tables: Sequence[str], figures: Mapping[str, str]) -> str:
    """`inputs` are the texts of the files that it reads, and `figures` are captions, each by its file's name."""
    body = [r"\section*{Findings}", r"\input{tables/findings}"]
    body += [r"\section*{Methods}", r"\begin{sloppypar}\input{tables/methods}\end{sloppypar}"]
    for file, caption in figures.items():
        picture = rf"\includegraphics{{{file}}}"
        body.append(rf"\begin{{figure}}[tbp]\centering{picture}\caption{{{escape(caption)}}}\end{{figure}}")
    body += [r"\clearpage", *(rf"\input{{tables/{name}}}" for name in tables)]
    floats = len(figures) + sum(text.count(r"\caption") for text in inputs.values())
    head = ["% Compile with: pdflatex preview.tex", _PREAMBLE]
    if any(UNICODE in text for text in (*inputs.values(), *body)):
        head = ["% !TEX program = lualatex", "% Compile with: lualatex preview.tex", _PREAMBLE, _FONTS]
        body.insert(0, _WRONG_ENGINE)
    head += [rf"\extrafloats{{{floats}}}", r"\input{tables/macros}", r"\begin{document}"]
    return "\n".join([*head, *body, r"\end{document}", ""])
