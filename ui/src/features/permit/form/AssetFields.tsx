import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Permit, RecordKind } from "@/backend";
import { Button } from "@/components/Button";
import { Status } from "@/components/Status";
import { ThingPicker } from "@/records/described/ThingPicker";
import { sameTag, tagOf } from "@/records/described/things";
import { textOf, textsOf, type Values } from "@/records/described/values";
import { POINTS } from "@/records/permits/draft";

interface Props {
  kind: RecordKind;
  permit: Permit;
  /** Those of its assets that are on file. Undefined until they have been read. */
  assets: Values[] | undefined;
  onChange: (fields: Permit) => void;
}

function missing(permit: Permit, asset: Values, list: (typeof POINTS)[number]): string[] {
  return textsOf(asset[list]).filter((point) => !permit[list]?.some((own) => sameTag(own, point)));
}

function filledFrom(permit: Permit, asset: Values): Permit {
  const points = POINTS.map(
    (list) =>
      [list, [...(permit[list] ?? []).filter(Boolean), ...missing(permit, asset, list)]] as const,
  );
  return { areaId: permit.areaId ?? textOf(asset.areaId), ...Object.fromEntries(points) };
}

/** Picking an asset fills in its points. Removing one leaves them, since another may share them. */
export function AssetFields({ kind, permit, assets, onChange }: Props): ReactElement {
  const { t } = useTranslation();
  const { assetIds = [], areaId } = permit;
  return (
    <div className="stack tight">
      <ThingPicker
        mayBeEmpty
        kind={kind}
        label={t("permit.lists.assetIds")}
        hint={t("plant.pickHint")}
        start={{ areaId }}
        onChange={(tag, asset = {}) => {
          if (tag === undefined) return;
          onChange({
            ...filledFrom(permit, asset),
            assetIds: [...assetIds.filter((own) => !sameTag(own, tag)), tag],
          });
        }}
      />
      <ul className="divided">
        {assetIds.map((tag) => {
          const asset = assets?.find((each) => sameTag(tagOf(each), tag));
          const flags = kind.fields.filter(
            ({ name, sublist }) => sublist !== null && asset?.[name] === true,
          );
          return (
            <li key={tag}>
              <div className="row spread" role="group" aria-label={tag}>
                <span>
                  <strong>{tag}</strong>{" "}
                  <span className="soft">
                    {[textOf(asset?.name), ...flags.map(({ label }) => label)]
                      .filter(Boolean)
                      .join(" · ")}
                  </span>{" "}
                  {assets !== undefined && kind.confirmed && asset?.confirmedBy === undefined && (
                    <Status tone="UNKNOWN">
                      {t(asset === undefined ? "plant.notOnFile" : "plant.unconfirmed")}
                    </Status>
                  )}
                </span>
                <div className="row links">
                  {asset !== undefined &&
                    POINTS.some((list) => missing(permit, asset, list).length > 0) && (
                      <Button variant="link" onPress={() => onChange(filledFrom(permit, asset))}>
                        {t("plant.fillIn")}
                      </Button>
                    )}
                  <Button
                    variant="link"
                    onPress={() => onChange({ assetIds: assetIds.filter((own) => own !== tag) })}
                  >
                    {t("permit.remove")}
                  </Button>
                </div>
              </div>
            </li>
          );
        })}
      </ul>
    </div>
  );
}
