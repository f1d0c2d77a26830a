import { type ComponentType, lazy, Suspense } from "react";
import { useCan } from "@/api/me";
import type { Addon, Feature, Lazy } from "@/feature";
import { Boundary } from "@/ui/states";

export const features = Object.values(
  import.meta.glob<Feature>("../features/*/feature.{ts,tsx}", { eager: true, import: "default" }),
);

export const routes = features.flatMap((feature) => feature.routes ?? []);
export const nav = features.flatMap((feature) => feature.nav ?? []).sort((a, b) => (a.order ?? 50) - (b.order ?? 50));

const components = new Map<unknown, unknown>();

/** The same component for the same loader, so that it keeps its state between renders. */
export function componentOf<Props>(load: Lazy<Props>) {
  if (!components.has(load)) components.set(load, lazy(load));
  return components.get(load) as ComponentType<Props>;
}

export function Addons<Props extends object>({ of, props }: { of: Addon<Props>[]; props: Props }) {
  const can = useCan();
  return of.map(({ component, need }) => {
    const Component = componentOf(component);
    return (
      can(need) && (
        <Boundary key={String(component)}>
          <Suspense>
            <Component {...props} />
          </Suspense>
        </Boundary>
      )
    );
  });
}
