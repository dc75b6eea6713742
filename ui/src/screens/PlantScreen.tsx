import "@/features/plant/plant.css";

import { Link } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import { useTranslation } from "react-i18next";

import { AreaList } from "@/features/board/AreasDialog";
import { EquipmentRecords } from "@/features/plant/EquipmentRecords";
import { ThingList } from "@/features/plant/ThingList";
import { Unlisted } from "@/features/plant/Unlisted";
import { named, useFields, usePlainKinds, useThingKind } from "@/records/described/kinds";
import { useSession } from "@/session/SessionProvider";

export function PlantScreen(): ReactElement {
  const { t } = useTranslation();
  const { mayChange } = useSession();
  const assets = useThingKind(named(useFields("workPermit"), "assetIds"));
  const tabs = [
    ...usePlainKinds("plant").flatMap((kind) => [
      { id: kind.plural, title: kind.title, content: <ThingList kind={kind} /> },
      ...kind.fields.flatMap((flag) =>
        flag.sublist === null
          ? []
          : {
              id: flag.sublist,
              title: flag.sublistTitle ?? flag.label,
              content: <ThingList kind={kind} flag={flag} />,
            },
      ),
    ]),
    ...usePlainKinds("asset").map((kind) => ({
      id: kind.plural,
      title: kind.title,
      content: <EquipmentRecords kind={kind} />,
    })),
    { id: "areas", title: t("board.areas.title"), content: <AreaList /> },
  ];

  return (
    <div className="pane plant">
      <header className="row spread">
        <h1>{t("plant.title")}</h1>
        {mayChange.includes("import.apply") && (
          <Link className="button" data-variant="primary" to="/people/import">
            {t("imports.title")}
          </Link>
        )}
      </header>
      {assets !== undefined && mayChange.includes(`${assets.name}.save`) && (
        <Unlisted kind={assets} />
      )}
      <Tabs className="tabs card">
        <TabList aria-label={t("plant.title")}>
          {tabs.map(({ id, title }) => (
            <Tab key={id} id={id}>
              {title}
            </Tab>
          ))}
        </TabList>
        {tabs.map(({ id, content }) => (
          <TabPanel key={id} id={id}>
            {content}
          </TabPanel>
        ))}
      </Tabs>
    </div>
  );
}
