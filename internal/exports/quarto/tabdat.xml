<?xml version="1.0" encoding="UTF-8"?>
<!--
  Colours TabDat in exports. Pandoc reads this as a KDE syntax definition, and tabdat_lexer.py turns it into a Pygments lexer,
  so it uses only RegExpr and IncludeRules, with patterns that both understand and that cannot match a line's end.
  Commands, options and functions are known by their place, so a copy beside a document is not outdated by new ones.
-->
<language name="TabDat" section="Scientific" version="1" kateversion="5.0" extensions="*.td">
  <highlighting>
    <contexts>
      <context name="root" attribute="Normal" lineEndContext="#stay">
        <RegExpr attribute="Normal" String="[ \t{}]+"/>
        <RegExpr attribute="Comment" String="(//|[#*]).*"/>
        <RegExpr attribute="Comment" String="/\*" context="comment"/>
        <RegExpr attribute="Keyword" String="(quietly|qui|noisily|noi|capture|capt|cap|else)\b:?"/>
        <RegExpr attribute="Keyword" String="sql\b" context="query"/>
        <RegExpr attribute="Normal" String="\w+(?=[ \t]*=)" context="arguments"/>
        <RegExpr attribute="Keyword" String="\w+" context="arguments"/>
        <RegExpr attribute="Normal" String="." lookAhead="true" context="arguments"/>
      </context>
      <context name="arguments" attribute="Normal" lineEndContext="#pop">
        <RegExpr attribute="Normal" String="," context="#pop!options"/>
        <RegExpr attribute="Normal" String=":(?=[ \t])" context="#pop"/>
        <IncludeRules context="expression"/>
      </context>
      <context name="options" attribute="Normal" lineEndContext="#pop">
        <RegExpr attribute="Option" String="[A-Za-z_]\w*"/>
        <RegExpr attribute="Normal" String=":(?=[ \t])" context="#pop"/>
        <IncludeRules context="expression"/>
      </context>
      <context name="brackets" attribute="Normal" lineEndContext="#pop">
        <RegExpr attribute="Normal" String="\)" context="#pop"/>
        <IncludeRules context="expression"/>
      </context>
      <context name="expression" attribute="Normal" lineEndContext="#stay">
        <RegExpr attribute="Comment" String="[ \t]+///.*" context="continued"/>
        <!-- The # of i.a # i.b is no comment, and nor is the middle of data/*.parquet. -->
        <RegExpr attribute="Normal" String="[ \t]+#[ \t]+(?=(c|i|ib\d+)\.\w)"/>
        <RegExpr attribute="Comment" String="[ \t]+(//.*|#[ \t].*|#$)"/>
        <RegExpr attribute="Comment" String="[ \t]+/\*" context="comment"/>
        <RegExpr attribute="Normal" String="\(" context="brackets"/>
        <RegExpr attribute="Keyword" String="(if|in|of|on|into)\b"/>
        <RegExpr attribute="Function" String="[A-Za-z_]\w*(?=\()"/>
        <IncludeRules context="value"/>
      </context>
      <context name="continued" attribute="Normal" lineEndContext="#stay">
        <RegExpr attribute="Comment" String="///.*"/>
        <RegExpr attribute="Normal" String="." lookAhead="true" context="#pop"/>
      </context>
      <context name="comment" attribute="Comment" lineEndContext="#stay">
        <RegExpr attribute="Comment" String="\*/" context="#pop"/>
        <RegExpr attribute="Comment" String="^/\*" context="comment"/>
        <RegExpr attribute="Comment" String="[ \t]/\*" context="comment"/>
      </context>
      <context name="query" attribute="Normal" lineEndContext="#pop">
        <RegExpr attribute="String" String='"""' context="#pop!longQuery"/>
        <IncludeRules context="sql"/>
      </context>
      <context name="longQuery" attribute="Normal" lineEndContext="#stay">
        <RegExpr attribute="String" String='"""' context="#pop!arguments"/>
        <IncludeRules context="sql"/>
      </context>
      <context name="sql" attribute="Normal" lineEndContext="#stay">
        <RegExpr attribute="Comment" String='--((?!""").)*'/>
        <RegExpr attribute="Function" insensitive="true"
          String="(select|distinct|from|join|using|on|where|group|order|by|having|limit|with|union|as|and|or|not|case|when|then|else|end|into)\b"/>
        <IncludeRules context="value"/>
      </context>
      <context name="value" attribute="Normal" lineEndContext="#stay">
        <RegExpr attribute="String" String="&quot;[^&quot;\n]*&quot;?|'[^'\n]*'?"/>
        <RegExpr attribute="Normal" String="`[^`\n]*`?"/>
        <RegExpr attribute="Macro" String="\$(\{\w+\}|\w+)|@"/>
        <RegExpr attribute="Constant" String="(null|true|false)\b"/>
        <RegExpr attribute="Number" String="(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"/>
        <!-- An apostrophe within a word opens no string. -->
        <RegExpr attribute="Normal" String="\w(\w|')*"/>
        <RegExpr attribute="Operator" String="[-+*/^=!~&lt;&gt;&amp;|]"/>
      </context>
    </contexts>
    <itemDatas>
      <itemData name="Normal" defStyleNum="dsNormal"/>
      <itemData name="Keyword" defStyleNum="dsKeyword"/>
      <itemData name="Option" defStyleNum="dsAttribute"/>
      <itemData name="Function" defStyleNum="dsFunction"/>
      <itemData name="Macro" defStyleNum="dsPreprocessor"/>
      <itemData name="Constant" defStyleNum="dsConstant"/>
      <itemData name="Number" defStyleNum="dsDecVal"/>
      <itemData name="String" defStyleNum="dsString"/>
      <itemData name="Operator" defStyleNum="dsOperator"/>
      <itemData name="Comment" defStyleNum="dsComment"/>
    </itemDatas>
  </highlighting>
</language>
