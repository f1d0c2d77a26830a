import { type ComponentProps, memo } from "react";
import ReactMarkdown, { type Components, type Options } from "react-markdown";
import remarkGfm from "remark-gfm";
import classes from "./markdown.module.css";

function Link({ href, children }: ComponentProps<"a">) {
  if (!href) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

const SAFE: Components = {
  a: Link,
  // Fetching an image would tell its host whatever a model had been talked into putting in the address.
  img: ({ alt }) => (alt ? <em>{alt}</em> : null),
  input: ({ checked }) => (checked ? "☑" : "☐"),
  // biome-ignore-start lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll these
  pre: ({ children }) => <pre tabIndex={0}>{children}</pre>,
  table: ({ children }) => (
    <div className={classes.table} tabIndex={0}>
      <table>{children}</table>
    </div>
  ),
  // biome-ignore-end lint/a11y/noNoninteractiveTabindex: see above
};

type Props = { children: string; components?: Components; rehypePlugins?: Options["rehypePlugins"] };

/** Untrusted Markdown: HTML in it stays text, no image is loaded, and links have only ordinary schemes. */
export const Markdown = memo(function Markdown({ children, components, rehypePlugins }: Props) {
  return (
    <div className={classes.markdown}>
      <ReactMarkdown
        remarkPlugins={[[remarkGfm, { singleTilde: false }]]}
        rehypePlugins={rehypePlugins}
        components={{ ...SAFE, ...components }}
      >
        {children}
      </ReactMarkdown>
    </div>
  );
});
