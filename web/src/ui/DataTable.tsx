import { Button, VisuallyHidden } from "@mantine/core";
import type { Key, ReactNode } from "react";
import type { Pages } from "@/api/hooks";
import { useCommon } from "@/i18n/common";
import { Empty, ErrorNote, Loaded } from "./states";
import classes from "./table.module.css";

export type Column<Row> = { header: string; cell: (row: Row) => ReactNode; numeric?: boolean; width?: number | string };

type Props<Row> = {
  /** Names the table for screen readers. */
  label: string;
  /** The first one is the row's title. */
  columns: Column<Row>[];
  rowKey: (row: Row, index: number) => Key;
  /** At the end of each row: a RowMenu or a button. */
  actions?: (row: Row) => ReactNode;
  empty?: ReactNode;
  /** Stays a grid that scrolls sideways. Otherwise, in a narrow space, each row becomes a card. */
  grid?: boolean;
};

export function DataTable<Row>({ label, columns, rows, rowKey, actions, empty, grid }: Props<Row> & { rows: Row[] }) {
  const common = useCommon();
  if (!rows.length) return <div className={classes.frame}>{empty ?? <Empty />}</div>;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <section className={classes.frame} aria-label={label} tabIndex={0}>
      <table className={grid ? classes.table : `${classes.table} ${classes.cards}`} aria-label={label}>
        <thead>
          <tr>
            {columns.map(({ header, numeric, width }) => (
              <th key={header} scope="col" data-numeric={numeric || undefined} style={{ width }}>
                {header}
              </th>
            ))}
            {actions && (
              <th scope="col">
                <VisuallyHidden>{common.actions}</VisuallyHidden>
              </th>
            )}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={rowKey(row, index)}>
              {columns.map(({ header, cell, numeric }) => (
                <td key={header} data-label={header} data-numeric={numeric || undefined}>
                  <div>{cell(row)}</div>
                </td>
              ))}
              {actions && <td className={classes.actions}>{actions(row)}</td>}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

export function PagedTable<Row>({ pages, ...table }: Props<Row> & { pages: Pages<Row> }) {
  return <Paged pages={pages}>{(rows) => <DataTable rows={rows} {...table} />}</Paged>;
}

/** Any list from `usePages`, with its loading and error states and its "Show more". */
export function Paged<Row>({ pages, children }: { pages: Pages<Row>; children: (rows: Row[]) => ReactNode }) {
  const common = useCommon();
  return (
    <Loaded query={pages}>
      {(rows) => (
        <>
          {children(rows)}
          <ErrorNote error={pages.error} retry={pages.refetch} />
          {pages.hasMore && (
            <Button variant="default" mx="auto" display="block" loading={pages.loadingMore} onClick={pages.loadMore}>
              {common.more}
            </Button>
          )}
        </>
      )}
    </Loaded>
  );
}
