import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Section } from "@/components/Section";
import { Status } from "@/components/Status";
import { named, useFields, useThingKind } from "@/records/described/kinds";
import { sameTag, tagOf, useTagged } from "@/records/described/things";
import { textOf } from "@/records/described/values";

import { Confirmation, ThingDialog } from "./ThingDialog";

/** What is on file for a permit's equipment. Each opens, to be read or confirmed. */
export function PermitAssets({ tags }: { tags: string[] }): ReactElement | null {
  const { t } = useTranslation();
  const kind = useThingKind(named(useFields("workPermit"), "assetIds"));
  const assets = useTagged(kind, tags);
  const [open, setOpen] = useState<string | null>(null);
  if (kind === undefined || assets === undefined || tags.length === 0) return null;
  return (
    <Section title={t("plant.onFile")}>
      <ul className="divided">
        {tags.map((tag) => {
          const asset = assets.find((each) => sameTag(tagOf(each), tag));
          return (
            <li key={tag}>
              <div className="row spread">
                {asset === undefined ? (
                  <>
                    <strong>{tag}</strong>
                    <Status tone="UNKNOWN">{t("plant.notOnFile")}</Status>
                  </>
                ) : (
                  <>
                    <div className="row">
                      <Button variant="link" onPress={() => setOpen(tag)}>
                        {tag}
                      </Button>
                      <span className="soft">{textOf(asset.name)}</span>
                    </div>
                    {kind.confirmed && asset.confirmedBy === undefined && (
                      <Confirmation thing={asset} />
                    )}
                  </>
                )}
              </div>
            </li>
          );
        })}
      </ul>
      {open !== null && <ThingDialog kind={kind} tag={open} onClose={() => setOpen(null)} />}
    </Section>
  );
}
