import { Button, Loader, Text } from "@mantine/core";
import { CircleAlert, Inbox, type LucideIcon } from "lucide-react";
import { Component, type ReactNode } from "react";
import { ApiError } from "@/api/http";
import { useCommon } from "@/i18n/common";
import classes from "./ui.module.css";

export function Loading() {
  return (
    <div className={classes.loading} role="status" aria-busy="true" aria-label={useCommon().loading}>
      <Loader size="sm" />
    </div>
  );
}

type EmptyProps = { icon?: LucideIcon; title?: string; hint?: ReactNode; children?: ReactNode };

/** Says what would be here and, as `children`, offers the action that makes the first one. */
export function Empty({ icon: Icon = Inbox, title, hint, children }: EmptyProps) {
  const common = useCommon();
  return (
    <div className={classes.empty}>
      <span className={classes.emblem}>
        <Icon size={22} />
      </span>
      <Text fw={600}>{title ?? common.nothing}</Text>
      {hint && (
        <Text c="dimmed" size="sm" maw={420}>
          {hint}
        </Text>
      )}
      {children && <div style={{ marginTop: 12 }}>{children}</div>}
    </div>
  );
}

/** A failure in place, as above a form's buttons. Draws nothing when there is none. */
export function ErrorNote({ error, retry }: { error: Error | string | null | undefined; retry?: () => unknown }) {
  const common = useCommon();
  if (!error) return null;
  return (
    <div role="alert" className={classes.error}>
      <CircleAlert size={17} />
      <span>{typeof error === "string" ? error : error.message}</span>
      {retry && (
        <Button size="compact-sm" variant="default" onClick={() => retry()}>
          {common.retry}
        </Button>
      )}
    </div>
  );
}

function Failure({ error, retry }: { error: Error; retry: () => unknown }) {
  const common = useCommon();
  return (
    <div role="alert">
      <Empty icon={CircleAlert} title={common.failed} hint={error.message}>
        <Button variant="default" onClick={() => retry()}>
          {common.retry}
        </Button>
      </Empty>
    </div>
  );
}

type Source<Data> = { data: Data | undefined; error: Error | null; refetch: () => unknown };

/** The loading and error states of a query. A failed refresh leaves the screen as it is, unless access has gone. */
export function Loaded<Data>({ query, children }: { query: Source<Data>; children: (data: Data) => ReactNode }) {
  const { data, error } = query;
  const gone = error instanceof ApiError && ["forbidden", "not_found"].includes(error.code);
  if (data !== undefined && !gone) return children(data);
  return error ? <Failure error={error} retry={query.refetch} /> : <Loading />;
}

/** Keeps a crash, or a script that could not be fetched, from blanking the whole panel. */
export class Boundary extends Component<{ resetKey?: string; children: ReactNode }, { error?: Error }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  componentDidUpdate(before: { resetKey?: string }) {
    if (this.state.error && before.resetKey !== this.props.resetKey) this.setState({ error: undefined });
  }

  render() {
    return this.state.error ? (
      <Failure error={this.state.error} retry={() => location.reload()} />
    ) : (
      this.props.children
    );
  }
}
